version: 1
source:
  id: catalog
  uri: catalog.json
  format: catalog
  selector: '*'
items:
  -
    id: KETTLE-001
    statement: When the water boils, the kettle shall switch off.
    evidence:
      -
        selector: boil
        quote: The kettle switches off when the water boils.
    tests:
      -
        runner: acceptance
        target: boil
  -
    id: KETTLE-002
    statement: While the kettle is empty, the kettle shall keep the heater off.
    evidence:
      -
        selector: dry
        quote: The kettle does not heat while it is empty.
    tests:
      -
        runner: acceptance
        target: dry
