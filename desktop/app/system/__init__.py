"""Settings, locks, logs, processes and checks of the machine."""
