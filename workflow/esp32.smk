# No output is declared, so these always run: ESP-IDF keeps its own builds up to date. Recording
# needs no rule of its own, because `measure` builds and flashes each image that a cell needs.


rule esp32_firmware:
    """Build every application for the ESP32, into results/firmware/esp32/."""
    threads: workflow.cores
    run:
        from cipherwatt.base import project
        from cipherwatt.lab.firmware.export import export_esp32

        with stop_on_input_error():
            export_esp32(project.root() / "results" / "firmware" / "esp32")


rule esp32_flash:
    """Flash each ESP32 of a bench, and check that it boots and answers."""
    localrule: True
    threads: workflow.cores
    run:
        from cipherwatt.studies.across.recording import load_bench
        from cipherwatt.lab.targets.esp32 import check_boards

        with stop_on_input_error():
            print(*check_boards(load_bench(space.bench)), sep="\n")
