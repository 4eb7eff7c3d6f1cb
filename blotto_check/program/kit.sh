#!/bin/sh
# Blotto Lab's kit. It runs your program on the inputs beside this script, and writes what
# happened to blotto-results.txt. Upload that file on the Check page to get your report.
#
#     sh blotto-kit/run.sh [./@EXECUTABLE@]
#
# It needs only a POSIX shell, uses valgrind if there is one, and sends nothing anywhere.

heading='@HEADING@'
course='@COURSE@'
results=blotto-results.txt
program=${1:-./@EXECUTABLE@}
kit=$(CDPATH='' cd -- "$(dirname -- "$0")" && pwd) || exit 2

refuse() {
    printf 'run.sh: %s\n' "$1" >&2
    exit 2
}

[ -f "$program" ] && [ -x "$program" ] ||
    refuse "$program is not a program. Build your program, then give its path, as in: sh $0 ./@EXECUTABLE@"
case $program in /*) ;; *) program=$PWD/$program ;; esac
if [ -e "$results" ] && ! head -n 1 "$results" | grep -q "^${heading%% *} "; then
    refuse "$results already exists, and this kit did not write it. Move or rename it, then try again"
fi

work=${TMPDIR:-/tmp}/blotto-kit.$$
case $work in /*) ;; *) work=$PWD/$work ;; esac
(umask 077 && mkdir "$work") || refuse "cannot make the folder $work"

# With setsid the program leads a group of its own, so that all it starts can be stopped with it.
leader=$(command -v setsid)
timer=
stop() {
    if [ -s "$work/pid" ]; then
        read -r pid <"$work/pid"
        [ -z "$leader" ] || kill -s KILL -- "-$pid"
        [ -s "$work/status" ] || kill -s KILL "$pid"
        : >"$work/pid"
    fi
} 2>/dev/null
trap 'stop; [ -z "$timer" ] || kill "$timer" 2>/dev/null; wait; rm -rf "$work"' EXIT
trap 'exit 130' HUP INT TERM

obstacle= sanitizer=
if [ "$(dd if="$program" bs=2 count=1 2>/dev/null)" = '#!' ]; then
    obstacle=script
elif LC_ALL=C grep -q '@LEAK_SANITIZERS@' "$program"; then
    sanitizer=yes
elif LC_ALL=C grep -q '@OTHER_SANITIZERS@' "$program"; then
    obstacle=sanitized
fi
# Scripts, sanitizers and valgrind reserve far more memory than they use.
uncapped=$obstacle$sanitizer
start_has() { dd if="$program" bs="$1" count=1 2>/dev/null | LC_ALL=C grep -q "$2"; }
# Only a dynamically linked program names its loader.
if [ -z "$uncapped" ] && start_has 4 ELF && ! start_has 4096 /ld; then
    obstacle=static
fi
[ -n "$obstacle$sanitizer" ] || command -v valgrind >/dev/null || obstacle=no-valgrind
export @ENVIRONMENT@

# Copies its input as lines of plain text, each after a mark.
quote() {
    { LC_ALL=C tr -d '\015' | LC_ALL=C tr -c '\011\012\033\040-\176' '[?*]'; echo; } | sed "s/^/$1/"
}

# launch SECONDS COMMAND...: sets $ending and $status.
launch() {
    sleep "$1" &
    timer=$!
    shift
    : >"$work/status"
    (
        cd "$folder" || exit
        ulimit -c 0
        [ "$(ulimit -n)" -le 65536 ] || ulimit -n 65536
        ulimit -f 20480
        [ -n "$uncapped" ] || [ "$1" = valgrind ] || ulimit -v @KILOBYTES@
        ${leader:+"$leader"} "$@" <"$input" >"$work/out" 2>"$work/err" &
        echo $! >"$work/pid"
        wait $!
        echo $? >"$work/status"
        kill -s KILL "$timer"
    ) &
    wait "$timer"
    timer=
    ending=time status=0
    if [ -s "$work/status" ]; then
        ending=exited
        read -r status <"$work/status"
    fi
    stop
    wait
    if [ "$status" -gt 128 ] && [ "$(kill -l "$status")" = XFSZ ]; then
        ending=output status=0
        : >"$work/out"
    fi
} 2>/dev/null

for_valgrind=$program
under_valgrind() {
    : >"$work/xml"
    launch $seconds valgrind @VALGRIND_OPTIONS@ "--xml-file=$work/xml" "$for_valgrind" "$@"
    # Valgrind gives up on debug information that is newer than itself.
    if [ "$for_valgrind" = "$program" ] && ! grep -q '<status>' "$work/xml" &&
        objcopy --strip-debug "$program" "$work/stripped" 2>/dev/null; then
        for_valgrind=$work/stripped
        under_valgrind "$@"
    fi
}

# part NAME STOPS: the rest of a part is left out once the program has been stopped so often.
part() {
    part=$1 stops_left=$2
    printf '%s\n' "$part" >&2
    [ "$part" != memory ] || [ -z "$hangs" ] || stops_left=0
}

# try NUMBER ARGUMENT...
try() {
    given=$kit/inputs/$1
    shift
    cat "$given/input.txt"
    if [ "$part" = memory ] && [ -n "$obstacle" ]; then
        echo "ended $obstacle 0 0"
    elif [ "$stops_left" -le 0 ]; then
        echo "ended not-run 0 0"
    else
        folder=${program%/*}/ input=/dev/null seconds=@SECONDS@
        [ ! -f "$given/stdin" ] || input=$given/stdin
        if [ -d "$given/files" ]; then
            folder=$work/files
            rm -rf "$folder" && cp -R "$given/files" "$folder"
        fi
        [ "$part" != memory ] || seconds=@VALGRIND_SECONDS@
        if [ "$part" = memory ] && [ -n "$sanitizer" ]; then
            launch $seconds env @LEAK_ENVIRONMENT@ "$program" "$@"
            { echo @SANITIZER_HEADING@; tail -c @KEPT_REPORT@ "$work/err"; } | quote '!'
        elif [ "$part" = memory ]; then
            under_valgrind "$@"
            dd if="$work/xml" bs=@KEPT_REPORT@ count=1 2>/dev/null | quote '!'
        else
            launch $seconds "$program" "$@"
            [ ! -s "$work/err" ] || tail -c @KEPT_ERRORS@ "$work/err" | quote '!'
        fi
        tail -c @KEPT_OUTPUT@ "$work/out" | quote '|'
        echo "ended $ending $status $seconds"
        if [ $ending != exited ]; then
            stops_left=$((stops_left - 1))
            case $part in bad-input | remark) ;; *) hangs=yes ;; esac
        fi
    fi
}

hangs=
{
    echo "$heading"
    [ -z "$course" ] || echo "$course"
@TRIES@
    echo end
} >"$work/results"
cp "$work/results" "$results" || exit 2
echo "Done. Upload $results on the Check page."
