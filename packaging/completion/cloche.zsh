#compdef cloche
# Completion for zsh. The command itself knows the words.
local -a offers
offers=(${(f)"$(${~words[1]} complete -- "${(@Q)words[2,CURRENT-1]}" "$PREFIX" 2>/dev/null)"})
if (($#offers)); then
    offers=(${offers%$'\t'})
    offers=(${offers/$'\t'/:})
    _describe cloche offers
else
    _files
fi
