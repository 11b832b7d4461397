"use strict";

// @rr.implements("REQ-2")
exports.shown = (celsius) => `${Math.round(celsius)} °C`;
