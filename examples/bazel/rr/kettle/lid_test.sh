#!/bin/sh
kettle/lid.sh shut && ! kettle/lid.sh open
