#!/bin/sh
# Exits 0 if the heater may run with the lid as $1 says.
[ "$1" = shut ]
