"""What `cipherwatt energy` answers for `dumpsys batterystats`, which holds no trace."""

from cipherwatt.base.labels import Provenance
from cipherwatt.base.text import quantity
from cipherwatt.base.text_files import whole_text
from cipherwatt.cli.output import emit, table
from cipherwatt.readers.batterystats import COULOMBS_PER_MAH, parse_batterystats
from cipherwatt.readers.traces import Source


def show_battery(source: Source, voltage: float | None, as_json: bool) -> None:
    stats = parse_batterystats(whole_text(source.blocks(), source.name), source.name)

    def drain(charge_c: float) -> dict[str, float | None]:
        return {"charge_c": charge_c, "energy_j": charge_c * voltage if voltage else None}

    def row(name: str, charge_c: float) -> list[str]:
        energy = quantity(drain(charge_c)["energy_j"], "J")
        return [name, _mah(charge_c), quantity(charge_c, "C"), energy]

    result: dict[str, object] = {
        "format": "batterystats",
        "provenance": Provenance.MODELLED,
        "samples": None,
        "duration_s": stats.duration_s,
        "mean_current_a": stats.charge_c / stats.duration_s if stats.duration_s else None,
        **drain(stats.charge_c),
        "capacity_c": stats.capacity_c,
        "gauge": None,
        "components": [{"name": n, **drain(c)} for n, c in stats.components_c.items()],
        "uids": [
            {"uid": uid, **drain(each.charge_c), "parts_c": each.parts_c}
            for uid, each in stats.uids.items()
        ],
    }
    rows = [row("whole device", stats.charge_c)]
    rows += [row(name, charge) for name, charge in stats.components_c.items()]
    rows += [row(f"UID {uid}", each.charge_c) for uid, each in stats.uids.items()]
    headers = ("drain", "mAh", "charge", "energy")
    views = [table(rows, *headers, title="Android's estimate (modelled)")]
    warnings = ["these figures are Android's estimate from its power profile, not a measurement"]
    if stats.gauge_c:
        low, high = stats.gauge_c
        result["gauge"] = {
            "provenance": Provenance.MEASURED,
            "low": drain(low),
            "high": drain(high),
        }
        bounds = [row("at least", low), row("at most", high)]
        views.append(table(bounds, *headers, title="The battery's gauge (measured)"))
        if stats.contradicts_gauge():
            warnings.append(
                f"{source.name}: Android computes {_mah(stats.charge_c)} mAh, but the battery's "
                f"gauge fell by {_mah(low)} to {_mah(high)} mAh. Either the power profile does "
                "not fit this phone, or it was on a charger."
            )
    emit(result, *views, as_json=as_json, warnings=warnings)


def _mah(charge_c: float) -> str:
    return f"{charge_c / COULOMBS_PER_MAH:.4g}"
