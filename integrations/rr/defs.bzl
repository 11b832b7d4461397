"""Rules that check a model, run tests for their evidence, and build and gate the report."""

load("//rr/private:evidence.bzl", _rr_evidence = "rr_evidence")
load("//rr/private:golden.bzl", _rr_golden_test = "rr_golden_test")
load(
    "//rr/private:hooks.bzl",
    _rr_node_test = "rr_node_test",
    _rr_py_test = "rr_py_test",
)
load("//rr/private:lock.bzl", _rr_sets_lock_test = "rr_sets_lock_test")
load(
    "//rr/private:model.bzl",
    _rr_annotations_check = "rr_annotations_check",
    _rr_annotations_test = "rr_annotations_test",
    _rr_editor = "rr_editor",
    _rr_model = "rr_model",
)
load(
    "//rr/private:providers.bzl",
    _RrEvidenceInfo = "RrEvidenceInfo",
    _RrModelInfo = "RrModelInfo",
    _RrReportInfo = "RrReportInfo",
)
load("//rr/private:report.bzl", _rr_gate_test = "rr_gate_test", _rr_report = "rr_report")
load("//rr/private:wrapped.bzl", _rr_rust_test = "rr_rust_test", _rr_wrapped_test = "rr_wrapped_test")

rr_model = _rr_model
rr_annotations_test = _rr_annotations_test
rr_annotations_check = _rr_annotations_check
rr_editor = _rr_editor
rr_py_test = _rr_py_test
rr_wrapped_test = _rr_wrapped_test
rr_rust_test = _rr_rust_test
rr_node_test = _rr_node_test
rr_evidence = _rr_evidence
rr_report = _rr_report
rr_gate_test = _rr_gate_test
rr_sets_lock_test = _rr_sets_lock_test
rr_golden_test = _rr_golden_test
RrModelInfo = _RrModelInfo
RrEvidenceInfo = _RrEvidenceInfo
RrReportInfo = _RrReportInfo
