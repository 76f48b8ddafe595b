# No raw file is a rule's output: Snakemake deletes outputs before it reruns a rule.


rule measure:
    """Record a bench's studies, or go on where a recording stopped."""
    input:
        lambda _: space.pending_recordings(),
    localrule: True
    message:
        "Everything asked for is recorded. To start a new run, add run=NAME to --config."


rule record:
    """Runs alone where Snakemake does, after every study's shards, so that timings are clean."""
    input:
        lambda _: space.pending_shards(),
    output:
        temp(touch(space.flag("{study}.{attempt}.done"))),
    localrule: True
    threads: workflow.cores
    resources:
        bench=1,
    params:
        arguments=space.record_arguments,
    shell:
        "exec {sys.executable:q} -m cipherwatt record {wildcards.study} {params.arguments:q}"


rule record_shard:
    """Cells that read no real clock can be shared out among cores or a cluster's nodes."""
    output:
        temp(touch(space.flag("{study}.{shard}-of-{shards}.shard"))),
    resources:
        mem_mb=700,
        runtime=240,
    params:
        arguments=space.record_arguments,
    shell:
        "exec {sys.executable:q} -m cipherwatt record {wildcards.study} {params.arguments:q}"
        " --shard {wildcards.shard} {wildcards.shards}"
