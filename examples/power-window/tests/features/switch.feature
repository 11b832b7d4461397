@TC-WIN-001
Feature: Moving the window by hand

  Scenario Outline: The window moves only while the switch is held
    Given a window that is open by 200 mm
    When the driver holds "<button>" for 1 s
    Then the window comes to rest between <least> and <most> mm

    Examples:
      | button | least | most |
      | open   | 300   | 340  |
      | close  | 60    | 100  |
