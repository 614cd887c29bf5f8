# Completion for fish. The command itself knows the words.
function __cloche_offers
    set -l words (commandline -opc)
    set -l typed (commandline -ct)
    $words[1] complete -- $words[2..] "$typed" 2>/dev/null | string match -e ''
    or __fish_complete_path "$typed"
end
complete -c cloche -f -a '(__cloche_offers)'
