# A Linux board's power, as a `cpu` or `cycles` meter assumes it. It is no board's data.
voltage_v: 5
idle_w: 1
busy_core_w: 0.5
