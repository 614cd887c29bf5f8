# Completion for bash. The command itself knows the words.
_cloche() {
    local word words=()
    # Bash makes three words of --name=value.
    for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
        [[ $word == = ]] || words+=("$word")
    done
    mapfile -t COMPREPLY < <("${1/#\~\//$HOME/}" complete -- "${words[@]}" "$2" 2>/dev/null | cut -f1)
}
complete -o default -F _cloche cloche
