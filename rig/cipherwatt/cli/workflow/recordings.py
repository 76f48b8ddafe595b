"""Which recordings `measure` still has to make, as empty files that stand for them.

Snakemake must never own a run itself: it deletes a rule's outputs before it reruns the rule.
"""

import time
from functools import cached_property

from pydantic import PrivateAttr

from cipherwatt.base.errors import InputError, warn
from cipherwatt.cli.workflow import stop_on_input_error
from cipherwatt.cli.workflow.settings import Settings
from cipherwatt.lab.campaign import Campaign
from cipherwatt.studies.across.recording import find_campaign, load_bench


class Recordings(Settings):
    _attempt: int = PrivateAttr(default_factory=time.time_ns)

    @property
    def record_arguments(self) -> list[str]:
        run = ["--run", self.run] if self.run else []
        return ["--bench", self.bench, "--grid", self.grid, *run]

    def flag(self, name: str) -> str:
        return self.result(f"recording/{self.grid}/{self.run or ''}/{name}")

    def pending_recordings(self) -> list[str]:
        """A flag for each unfinished run, named so that no earlier attempt's flag counts."""
        return [self.flag(f"{campaign.name}.{self._attempt}.done") for campaign in self._unfinished]

    def pending_shards(self) -> list[str]:
        flags = []
        for campaign in self._unfinished:
            with stop_on_input_error():
                untimed = sum(not cell.timed for cell, _ in campaign.schedule())
            count = min(self.shards, untimed)
            flags += [self.flag(f"{campaign.name}.{i}-of-{count}.shard") for i in range(count)]
        return flags

    @cached_property
    def _unfinished(self) -> list[Campaign]:
        with stop_on_input_error():
            if "bench" not in self.model_fields_set:
                raise InputError("say which bench to record, for example: --config bench=local")
            if self.profile is not None:
                warn("profile= prices a build, and is not recorded. Give it to `snakemake all`")
            studies = [self.study] if self.study else load_bench(self.bench).studies
            campaigns = [find_campaign(self.bench, s, self.grid, self.run) for s in studies]
            for campaign in campaigns:
                for warning in campaign.check_finished() if campaign.finished else ():
                    warn(warning)
            return [campaign for campaign in campaigns if not campaign.finished]
