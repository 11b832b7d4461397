require("../shared.js")();
