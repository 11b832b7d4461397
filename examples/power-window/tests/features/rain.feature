@TC-WIN-006 @rain-closing
Feature: Closing in rain

  Scenario: Rain closes the window
    Given a window that is open by 200 mm
    When it rains for 10 s
    Then the window is closed

  Scenario: Rain does not close the window again after a pinch
    Given a window that is open by 200 mm
    And an obstacle at 100 mm
    When it rains for 10 s
    Then the window comes to rest between 225 and 400 mm
