# No output is declared, so this always runs: the build has its own cache, which also notices a
# new compiler.
rule firmware:
    """Build every application for the ports that it declares, into results/firmware/."""
    threads: workflow.cores
    run:
        from cipherwatt.base import project
        from cipherwatt.lab.firmware.export import export

        with stop_on_input_error():
            export(project.root() / "results" / "firmware")
