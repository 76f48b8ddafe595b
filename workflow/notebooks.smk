rule notebook:
    """Execute one notebook with papermill. It writes its own figures, tables and verdicts."""
    input:
        notebook=lambda wildcards: space.notebook(wildcards.name),
        tidy=lambda wildcards: space.tidy_for(wildcards.name),
        data=lambda wildcards: space.data_for(wildcards.name),
    output:
        figures=report(
            directory(space.result("figures/{name}")),
            patterns=["{id}.svg"],
            category="Figures",
            subcategory="{name}",
        ),
        tables=report(
            directory(space.result("tables/{name}")),
            patterns=["{id}.csv"],
            category="Tables",
            subcategory="{name}",
        ),
        part=space.result("parts/{name}.json"),
        executed=space.result("notebooks/{name}.ipynb"),
        page=space.result("notebooks/{name}.html"),
        receipt=space.result("receipts/notebook-{name}.json"),
        again=temp(touch(space.result("receipts/notebook-{name}.again"))),
    log:
        space.result("logs/notebook-{name}.log"),
    resources:
        mem_mb=900,
        runtime=10,
    params:
        sources=lambda wildcards: space.notebook_sources(wildcards.name),
    shell:
        "{JOB} notebook {space.bench} {input.notebook:q} {wildcards.name:q} 2>&1 | tee {log:q}\n"
        "{JOB} receipt {output.receipt:q} {params.sources} {output.figures:q} {output.tables:q}"
        " {output.part:q} {output.executed:q} {output.page:q}"
