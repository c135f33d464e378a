from firmware.doctor.checks import open_context as admitted

__all__ = ["admitted"]
