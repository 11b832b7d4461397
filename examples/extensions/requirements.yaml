version: 1
bootstrap: php/bootstrap.php
definitions:
  - requirements/*.yaml
extensions:
  sources:
    catalog:
      - python3
      - catalog.py
    php-catalog: Kettle\CatalogSource
    pages:
      - python3
      - pages.py
  runners:
    scenario:
      - python3
      - scenario.py
    php-scenario: Kettle\ScenarioRunner
runners:
  acceptance:
    extension: scenario
    command:
      - python3
      - tests/kettle.py
  php-acceptance:
    extension: php-scenario
    command:
      - python3
      - tests/kettle.py
