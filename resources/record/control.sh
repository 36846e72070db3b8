# shellcheck shell=sh
# Runs as root on the recorded machine, from standard input. It is all that changes a setting there, and it undoes
# every change when its input ends, a signal comes, or it hears nothing for half a minute.

root=${TRACELANE_SYSROOT-}  # Tests put a folder in place of /sys and /proc.
tracefs='' instance='' undo='' readers=''

# shellcheck disable=SC3037  # mksh, dash and bash all know -n.
echo -n tracelane 2>/dev/null >/proc/self/comm

# echo would expand the backslashes in a name, and printf is a program of its own on Android.
if (print -r -- '') >/dev/null 2>&1; then
    say() { print -r -- "$*"; }
else
    say() { printf '%s\n' "$*"; }
fi

# Sets $line to the file's first line, or to nothing.
first_line() {
    line=
    IFS= read -r line 2>/dev/null <"$1"
    [ -n "$line" ]
}

change() {
    before=$(cat "$root$1") || return
    [ "$before" != "$2" ] || return 0
    undo="$1=$before $undo"
    echo "$2" >"$root$1"
}

undo_changes() {
    for setting in $undo; do echo "${setting##*=}" >"$root${setting%=*}"; done
    undo=
}

restore() {
    trap '' HUP INT TERM
    [ -z "$instance" ] || stop_tracing
    undo_changes
    [ -n "$instance" ] || return 0
    # shellcheck disable=SC2086  # A list of numbers.
    kill $readers 2>/dev/null
    readers=
    exec 9>&-
    for _ in 1 2 3 4 5 6 7 8 9 10; do
        rmdir "$instance" 2>/dev/null && instance= && return
        sleep 0.5
    done
    echo 0 >"$instance/events/enable"
    rmdir "$instance"
}

describe_machine() {
    for folder in /sys/kernel/debug/tracing /sys/kernel/tracing; do
        [ ! -d "$root$folder/instances" ] || tracefs=$root$folder
    done
    say "tracefs $tracefs"
    say "pid $$"
    say "uname $(uname -snrm)"
    say "model $(getprop ro.product.model 2>/dev/null || cat "$root/sys/class/dmi/id/product_name" 2>/dev/null)"
    say "build $(getprop ro.build.fingerprint 2>/dev/null)"
    say "copier $(readlink -f "$(command -v dd || command -v head)")"
    say "memory $(grep MemAvailable "$root/proc/meminfo")"
    for cpu in "$root"/sys/devices/system/cpu/cpu[0-9]*; do say "cpu ${cpu##*/cpu}"; done
    for host in "$root"/sys/class/scsi_host/*; do
        first_line "$host/proc_name"
        [ "$line" = ufshcd ] || continue
        first_line "$host/nr_hw_queues"
        say "ufs-queues $line"
    done
}

# A table can hold a key, so only a target's type leaves the machine, and where a linear one starts.
mapping() {
    dmctl table "$1" 2>/dev/null | while read -r range type _ start _; do
        case $range$type in
        [0-9]*:linear,) say "target linear $start" ;;
        [0-9]*:*) say "target ${type%,}" ;;
        esac
    done
    dmsetup table -- "$1" 2>/dev/null | while read -r _ _ type _ start _; do
        [ "$type" = linear ] || start=
        say "target $type $start"
    done
}

block_devices() {
    for disk in "$root"/sys/block/*; do
        first_line "$disk/size"
        [ "$line" != 0 ] || continue
        first_line "$disk/dev" || continue
        say "disk $line ${disk##*/}"
        [ ! -d "$disk/loop" ] || say loop
        if first_line "$disk/dm/name"; then
            say "mapped $line"
            ! $knows_tables || mapping "$line"
            for below in "$disk"/slaves/*; do first_line "$below/dev" && say "below $line"; done
        fi
        for partition in "$disk/${disk##*/}"*; do
            first_line "$partition/start" && start=$line && first_line "$partition/dev" &&
                say "partition $line $start ${partition##*/}"
        done
    done
    return 0
}
knows_tables=false
if command -v dmctl >/dev/null || command -v dmsetup >/dev/null; then knows_tables=true; fi

mounts() { cat "$root/proc/self/mountinfo"; }

threads() {
    for thread in "$root"/proc/[0-9]*/task/*; do
        first_line "$thread/comm" && say "${thread#"$root"/proc/} $line"
    done
    return 0
}

processes() { ps -A -o pid,args; }

# Android hides the addresses even from root.
kernel_symbols() {
    [ "$(cat "$root/proc/sys/kernel/kptr_restrict")" != 2 ] || change /proc/sys/kernel/kptr_restrict 1
    cat "$root/proc/kallsyms"
    undo_changes
}

show() { (cd "$tracefs" && cat "$@"); }

formats() (
    cd "$tracefs/events/$1" || exit
    shift
    for event; do
        shift
        set -- "$@" "$event/format"
    done
    cat "$@"
)

# Takes the size of each CPU's buffer in KiB.
create() {
    for stale in "$tracefs"/instances/tracelane-*; do
        [ -d "/proc/${stale##*-}" ] || rmdir "$stale" 2>/dev/null
    done
    first_line "$tracefs/buffer_size_kb"
    top_size=$line
    mkdir "$tracefs/instances/tracelane-$$" || return
    instance=$tracefs/instances/tracelane-$$
    stop_tracing
    # Should this shell be killed outright, the kernel stops tracing and frees the buffers as it closes this file.
    if [ -w "$instance/free_buffer" ]; then
        put options/disable_on_free 1
        exec 9>"$instance/free_buffer"
    fi
    # A new instance takes its options from the top one.
    for option in overwrite=1 stacktrace=0 userstacktrace=0; do
        [ ! -e "$instance/options/${option%=*}" ] || put "options/${option%=*}" "${option#*=}"
    done
    put trace_clock mono && put buffer_size_kb "$1" || return
    # The top buffer reads "7 (expanded: 1408)" until it is first used. On Linux 6.1, using an instance makes the
    # kernel forget to expand it, and whoever traces next would have 7 KiB.
    first_line "$tracefs/buffer_size_kb"
    [ "$line" != "$top_size" ] || return 0
    top_size=${top_size##* }
    echo "${top_size%)}" >"$tracefs/buffer_size_kb"
}

put() {
    file=$1
    shift
    say "$*" >"$instance/$file"
}

# Prints those that the kernel refuses.
switch_on() {
    for event; do put "events/$event/enable" 1 2>/dev/null || say "$event"; done
}

f2fs_counters() {
    for volume in "$root"/sys/fs/f2fs/*; do
        [ -w "$volume/iostat_enable" ] || continue
        [ ! -w "$volume/iostat_period_ms" ] || change "${volume#"$root"}/iostat_period_ms" 100
        change "${volume#"$root"}/iostat_enable" 1
    done
}

adopt() { readers="$readers $*"; }
start_tracing() { put tracing_on 1; }
stop_tracing() { put tracing_on 0; }

statistics() {
    for cpu; do
        shift
        set -- "$@" "$instance/per_cpu/cpu$cpu/stats"
    done
    cat "$@"
}

# A request is a line of words that are never evaluated. Its answer ends with the marker and a status.
serve() {
    marker=$1
    trap '' PIPE
    trap exit HUP INT TERM
    # With its output on a connection that is gone, mksh never gets to remove the instance. Descriptor 8 keeps the
    # connection open, so that the recorder can wait for the end.
    trap 'exec 8>&1 >/dev/null 2>&1; restore' EXIT
    patience=
    # shellcheck disable=SC3045  # It is the test of whether this shell has -t.
    if echo | read -r -t 9 _ 2>/dev/null; then patience='-t 30'; fi
    say "$marker 0"
    # shellcheck disable=SC2086,SC2229
    while read -r $patience request; do
        [ -n "$request" ] || continue
        set -f
        set -- $request
        set +f
        "$@" </dev/null
        say "$marker $?"
    done
    exit
}
