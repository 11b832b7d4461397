version: 1
source:
  id: tickets
  uri: api/tickets-1.json
  format: pages
  selector: '*'
items:
  -
    id: TICKET-007
    statement: When the kettle is lifted, the kettle shall stop heating.
    evidence:
      -
        selector: '7'
        quote: Lifting the kettle stops the heating.
    tests:
      -
        runner: acceptance
        target: lift
  -
    id: TICKET-012
    statement: While the heater is on, the kettle shall light the lamp.
    evidence:
      -
        selector: '12'
        quote: The lamp is lit during heating.
    tests:
      -
        runner: acceptance
        target: lamp
