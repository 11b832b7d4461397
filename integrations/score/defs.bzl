"""S-CORE's macros for requirements, units, components and dependable elements.

They need neither TRLC, LOBSTER nor Sphinx. Attributes about design documents are accepted, and what they name is not read.
"""

load("//score/private:component.bzl", _component = "component")
load("//score/private:dependable_element.bzl", _dependable_element = "dependable_element")
load(
    "//score/private:requirements.bzl",
    _assumed_system_requirements = "assumed_system_requirements",
    _component_requirements = "component_requirements",
    _feature_requirements = "feature_requirements",
)
load("//score/private:specification.bzl", _test_specification = "test_specification")
load("//score/private:unit.bzl", _unit = "unit")

assumed_system_requirements = _assumed_system_requirements
feature_requirements = _feature_requirements
component_requirements = _component_requirements
test_specification = _test_specification
unit = _unit
component = _component
dependable_element = _dependable_element
