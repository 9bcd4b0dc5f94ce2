function __sluice_complete
    set -l words (commandline -opc)
    set -e words[1]
    set -l current (commandline -ct)
    set -l lines (sluice-complete $words "$current")
    if set -q lines[1]
        printf '%s\n' $lines
    else
        __fish_complete_path "$current"
    end
end

complete -c sluice -f -a '(__sluice_complete)'
