"""Every feature's time and memory, through each interface, at a usual size and at ten times that."""
