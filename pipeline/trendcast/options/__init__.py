"""Every option, declared once. Nothing here may import pandas or numpy, which `--help` does not wait for."""
