from cipherwatt.studies.across.recording import load_bench, study_module


def plan(study, grid, bench=None):
    """A study's plan on a bench, or on `local`."""
    equipment = (bench or load_bench("local")).equipment(study)
    return study_module(study, "design").plan(grid, equipment)
