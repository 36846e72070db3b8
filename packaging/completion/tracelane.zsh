#compdef tracelane tracelane-cli
# Commands, options and tables are asked of the program itself.

local program=${~words[1]}
local -a command choices
[[ $service == *-cli ]] && ((CURRENT > 2)) && command=($words[2])

if [[ $PREFIX == -* ]]; then
    choices=($($program $command --help | sed -nE 's/^ +(-., *)?(--[a-z-]+).*/\2/p'))
elif [[ $service == *-cli ]] && ((CURRENT == 2)); then
    choices=($($program --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]\+\) .*/\1/p'))
elif [[ $words[CURRENT-1] == --format ]]; then
    choices=($($program $command --help | sed -nE 's/^ +--format +([a-z|]+).*/\1/p' | tr '|' ' '))
elif [[ $command == (report|compare) ]] && ((CURRENT == 3)); then
    choices=($($program report --list --format csv | sed '1d; s/,.*//'))
fi 2>/dev/null

compadd -a choices || _files
