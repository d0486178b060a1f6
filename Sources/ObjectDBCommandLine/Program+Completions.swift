// Every operand is completed as a file, which nearly all of them are.
extension Program {
    var bashCompletions: String {
        let function = "_" + name.replacing("-", with: "_")
        let arms = subcommands.map { (pattern: $0.name, options: $0.options) } + [(pattern: "*", options: options)]
        let valueArms = arms.flatMap { pattern, options in
            options.filter { $0.value != nil }.map { option in
                let action = option.takesFile ? "files=yes" : "words='\(option.choices.joined(separator: " "))'"
                return "\(pattern):\(option.flag):*) \(action) ;;"
            }
        }
        let flagArms = arms.map { "\($0):*:-) words='\($1.map(\.flag).joined(separator: " "))' ;;" }
        let names = subcommands.map(\.name).joined(separator: " ")
        let firstWordArms = subcommands.isEmpty ? [] : ["::*) words='\(names)' ;;"]
        let allArms = valueArms + flagArms + firstWordArms
        return """
            \(function)() {
                local current=${COMP_WORDS[COMP_CWORD]} first= previous= words= files=
                if ((COMP_CWORD > 1)); then first=${COMP_WORDS[1]} previous=${COMP_WORDS[COMP_CWORD - 1]}; fi
                # Bash splits --option=value into three words.
                [[ $current != = ]] || current=
                [[ $previous != = ]] || previous=${COMP_WORDS[COMP_CWORD - 2]}
                case $first:$previous:${current:0:1} in
            \(indented(allArms, by: 2))
                    *) files=yes ;;
                esac
                COMPREPLY=($(compgen -W "$words" -- "$current"))
                if [[ $files ]]; then compopt -o default; fi
            }
            complete -F \(function) \(name)
            """
    }

    var zshCompletions: String {
        func arguments(_ options: [Option], operands: [String]) -> [String] {
            let specifications = options.map { option in
                let action = option.takesFile ? "_files" : "(\(option.choices.joined(separator: " ")))"
                let summary = option.summary.replacing("[", with: "\\[").replacing("]", with: "\\]")
                return option.value == nil
                    ? "\(option.flag)[\(summary)]" : "\(option.flag)=[\(summary)]:\(option.name):\(action)"
            }
            return ["_arguments -S \\"] + (specifications + operands).map { "    \(quoted($0)) \\" } + ["    && return"]
        }
        let files = ["*:file:_files"]
        guard !subcommands.isEmpty else {
            return "#compdef \(name)\n" + indented(arguments(options, operands: files), by: 0)
        }
        let names = subcommands.map { "\($0.name)\\:\(quoted($0.summary))" }.joined(separator: " ")
        let arms = subcommands.map { subcommand in
            let lines = arguments(subcommand.options, operands: ["1:command:(\(subcommand.name))"] + files)
            return "    \(subcommand.name))\n\(indented(lines, by: 2)) ;;"
        }
        return """
            #compdef \(name)
            case ${words[CURRENT > 2 ? 2 : 1]} in
            \(arms.joined(separator: "\n"))
                *)
            \(indented(arguments(options, operands: ["1:command:((\(names)))"]), by: 2)) ;;
            esac
            """
    }

    var fishCompletions: String {
        func line(_ option: Option, condition: String?) -> String {
            let value = option.takesFile ? " -r -F" : " -x -a \(quoted(option.choices.joined(separator: " ")))"
            return "complete -c \(name)\(condition.map { " -n " + quoted($0) } ?? "") -l \(option.name)"
                + "\(option.value == nil ? "" : value) -d \(quoted(option.summary))"
        }
        let atStart = "__fish_use_subcommand"
        var lines = options.map { line($0, condition: subcommands.isEmpty ? nil : atStart) }
        for subcommand in subcommands {
            lines.append("complete -c \(name) -n \(atStart) -f -a \(subcommand.name) -d \(quoted(subcommand.summary))")
            lines += subcommand.options.map { line($0, condition: "__fish_seen_subcommand_from \(subcommand.name)") }
        }
        return lines.joined(separator: "\n")
    }

    /// The text as one word, in a way that all three shells read alike.
    private func quoted(_ text: String) -> String { "'" + text.replacing("'", with: "'\\''") + "'" }

    private func indented(_ lines: [String], by depth: Int) -> String {
        lines.map { String(repeating: "    ", count: depth) + $0 }.joined(separator: "\n")
    }
}
