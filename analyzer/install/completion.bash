# shellcheck shell=bash
# Bash completion for stallscan. Where it offers nothing, bash completes file names.

_stallscan() {
    local current=$2 previous=$3 words=
    case $previous in
    -f | --format) words='md html xlsx json csv' ;;
    --fail-on) words='warning critical' ;;
    --severity) words='info warning critical' ;;
    --sort) words='date name lost share pace' ;;
    rules | formats) words=$("$1" "$previous" | awk 'NR > 1 && /^[a-z]/ { print $1 }') ;;
    *)
        if [[ $current == -* ]]; then
            words='--format --output --db --workers --one-run --bar --steps-per-epoch --pattern
                --formats --rules --templates --fail-on --brief --full --no-redact --jobs
                --quiet --help --into --every --stacks --pid --for
                --version --name --since --until --cause --severity --sort'
        elif [[ $COMP_CWORD == 1 ]] && ! compgen -f -- "$current" >/dev/null; then
            words='record compare history report sql merge reanalyse rules formats'
        fi
        ;;
    esac
    # shellcheck disable=SC2207 # the words hold no blanks
    COMPREPLY=($(compgen -W "$words" -- "$current"))
}

complete -o default -F _stallscan stallscan
