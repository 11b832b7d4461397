"""Dose and alarm logic of an imaginary infusion pump. Not for use on patients."""
