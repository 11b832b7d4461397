*** Settings ***
Documentation    One-touch closing on the simulated rig that the variable RIG names.
Library          ../../rig/instruments.py


*** Test Cases ***
One touch closes the window
    [Tags]    TC-WIN-002
    ${reading} =    Close With One Touch    ${RIG}
    Should Be Equal As Numbers    ${reading.opening_mm}    0

The window backs away from an arm
    [Tags]    TC-WIN-003
    Window Should Back Away From An Obstacle At    100

The window backs away from a finger
    [Tags]    TC-WIN-003
    Window Should Back Away From An Obstacle At    15


*** Keywords ***
Window Should Back Away From An Obstacle At
    [Arguments]    ${opening}
    ${reading} =    Close With One Touch    ${RIG}    ${opening}
    Should Be True    ${reading.peak_force_n} > 0    The glass never touched the obstacle
    Should Be True    ${reading.opening_mm} >= ${opening} + 125    The glass is less than 125 mm from the obstacle
