project:
  name: Kettle

user_needs:
  - id: UN-1
    title: Boil water without watching over it

requirements:
  - id: REQ-1
    title: Stop heating when the water boils
    satisfies: [UN-1]

  - id: REQ-2
    title: Show the temperature in whole degrees
    satisfies: [UN-1]

  - id: REQ-3
    title: Heat only while the lid is shut
    satisfies: [UN-1]
    verified_by:
      - {target: "//kettle:lid_test", whole: true, reason: The script is one check}

  - id: REQ-4
    title: Switch off when there is no water
    satisfies: [UN-1]

  - id: REQ-5
    title: Trip the fuse above 130 degrees
    satisfies: [UN-1]
