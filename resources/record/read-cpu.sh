# shellcheck shell=sh
# Prints its pid, then one CPU's ring buffer pages. Arguments: that CPU's folder, the page size, the seconds between
# rounds, the control shell's pid, and toybox if there is one.
# A reader that waited on the buffer would wake for every event, and its waking is an event. So each round takes about
# as many pages as there are, and rests.
exec 2>/dev/null
# shellcheck disable=SC3037
echo -n tracelane >/proc/self/comm
trap 'kill $!; exit' HUP TERM
echo $$
while [ -d "/proc/$4" ] && read -r _ entries <"$1/stats"; do
    entries=${entries%%[!0-9]*}
    if [ "${entries:=1}" -gt 0 ]; then
        pages=$((entries * 73 / $2 + 2))
        if command -v dd >/dev/null; then
            $5 dd if="$1/trace_pipe_raw" bs="$2" count=$pages &
        else
            $5 head -c $((pages * $2)) "$1/trace_pipe_raw" &  # Some builds of toybox have no dd.
        fi
        wait $! || exit
    fi
    [ "$entries" -gt 30000 ] || $5 sleep "$3"
done
