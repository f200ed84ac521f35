#compdef stallscan
# Zsh completion for stallscan.

local -a commands=(record compare history report sql merge reanalyse rules formats)

_arguments -S \
    '(-f --format)'{-f,--format}'[format on standard output]:format:(md html xlsx json csv)' \
    '*'{-o,--output}'[write a file]:file:_files' \
    '--db[keep the runs in a store]:store:_files' \
    '--workers[DataLoader workers]:count:' \
    '--one-run[all the inputs belong to one run]' \
    '--bar[the training bar]:regex:' \
    '--steps-per-epoch[the length of an epoch]:steps:' \
    '--pattern[read lines by named groups]:regex:' \
    {--formats,--rules,--templates}'[load your own pages]:folder:_files -/' \
    '--fail-on[exit 1 on such a finding]:severity:(warning critical)' \
    '--brief[a few lines for each run]' \
    '--full[no size limit]' \
    '--no-redact[keep names, addresses and tokens]' \
    '(-j --jobs)'{-j,--jobs}'[files at a time]:count:' \
    '(-q --quiet)'{-q,--quiet}'[show no progress]' \
    '--into[the folder to record in]:folder:_files -/' \
    '--every[time between samples]:seconds:' \
    '--stacks[sample stacks with py-spy]' \
    '--pid[watch a running job]:process:_pids' \
    '--for[how long to watch]:seconds:' \
    {--name,--cause,--since,--until}'[filter the history]:value:' \
    '--severity[filter the history]:severity:(info warning critical)' \
    '--sort[order the history]:key:(date name lost share pace)' \
    '(- *)'{-h,--help,--version} \
    '1: :{_alternative "commands:command:($commands)" "files:file:_files"}' \
    '*:file:_files'
