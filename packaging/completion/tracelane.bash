# shellcheck shell=bash
# Completion for tracelane and tracelane-cli. Commands, options and tables are asked of the program itself.

_tracelane_words() {
    local program=$1 current=$2 previous=$3 command=
    if [[ $program == *-cli ]]; then
        ((COMP_CWORD == 1)) || command=${COMP_WORDS[1]}
        if [[ -z $command && $current != -* ]]; then
            "$program" --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]\+\) .*/\1/p'
            return
        fi
    fi
    if [[ $current == -* ]]; then
        "$program" ${command:+"$command"} --help | sed -nE 's/^ +(-., *)?(--[a-z-]+).*/\2/p'
    elif [[ $previous == --format ]]; then
        "$program" "$command" --help | sed -nE 's/^ +--format +([a-z|]+).*/\1/p' | tr '|' '\n'
    elif [[ $COMP_CWORD == 2 && $command =~ ^(report|compare)$ ]]; then
        "$program" report --list --format csv | sed '1d; s/,.*//'
    fi
}

_tracelane() {
    mapfile -t COMPREPLY < <(compgen -W "$(_tracelane_words "${1/#\~\//$HOME/}" "$2" "$3" 2>/dev/null)" -- "$2")
}

complete -o default -F _tracelane tracelane tracelane-cli
