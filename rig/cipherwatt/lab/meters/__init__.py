"""Meters only sample. This package needs nothing but the standard library and smbus2."""
