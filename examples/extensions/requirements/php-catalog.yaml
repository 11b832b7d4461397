version: 1
source:
  id: php-catalog
  uri: catalog.json
  format: php-catalog
  selector: '*'
items:
  -
    id: PHP-KETTLE-001
    statement: When the water boils, the kettle shall switch off.
    evidence:
      -
        selector: boil
        quote: The kettle switches off when the water boils.
    tests:
      -
        runner: php-acceptance
        target: boil
  -
    id: PHP-KETTLE-002
    statement: While the kettle is empty, the kettle shall keep the heater off.
    evidence:
      -
        selector: dry
        quote: The kettle does not heat while it is empty.
    tests:
      -
        runner: php-acceptance
        target: dry
