package org.millrace.tools.pbs;

import java.util.List;
import java.util.Optional;

/**
 * How a command is called. It drives parsing and {@code --help}.
 *
 * @param usage the lines printed after a mistake
 * @param example a command line, or several
 */
public record Syntax(String name, String summary, String usage, List<Option> options, String example) {
    /**
     * @param name a letter, or a word for an option written with two dashes
     * @param value what its value is called; empty if it takes none
     */
    public record Option(String name, String value, String help) {
        public static Option flag(String name, String help) {
            return new Option(name, "", help);
        }

        public boolean takesValue() {
            return !value.isEmpty();
        }

        public String written() {
            return (name.length() == 1 ? "-" : "--") + name;
        }
    }

    public Optional<Option> option(String optionName) {
        return options.stream()
                .filter(option -> option.name().equals(optionName))
                .findFirst();
    }

    public String help() {
        StringBuilder help = new StringBuilder(name + ": " + summary + "\n\n" + usage.stripTrailing() + "\n\n");
        for (Option option : options) {
            help.append(String.format("  %-24s %s\n", option.written() + " " + option.value(), option.help()));
        }
        return help + (options.isEmpty() ? "" : "\n") + "Example:\n" + example.indent(2);
    }
}
