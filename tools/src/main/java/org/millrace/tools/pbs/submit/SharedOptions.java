package org.millrace.tools.pbs.submit;

import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.millrace.tools.pbs.Syntax.Option;

/** The options that mean the same to qsub and qalter. */
final class SharedOptions {
    private static final List<Option> SHARED = List.of(
            new Option("a", "TIME", "start no earlier than [[[[CC]YY]MM]DD]hhmm[.SS]"),
            new Option("A", "ACCOUNT", "the account, for the accounting log"),
            new Option("c", "n", "no checkpoints, which is the only choice"),
            new Option("e", "PATH", "the file or folder for standard error"),
            new Option("j", "oe|eo|n", "send both streams to the output file, or to the error file"),
            new Option("k", "oed|n", "keep streams on the node or, with d, write them straight to their files"),
            new Option("l", "NAME=VALUE,...", "resources, such as select=2:ncpus=4:mem=8gb,walltime=1:00:00"),
            new Option("m", "abej|n", "when mail is sent: abort, begin, end, for each subjob"),
            new Option("M", "ADDRESS,...", "who gets it, in place of the owner"),
            new Option("N", "NAME", "the job's name"),
            new Option("o", "PATH", "the file or folder for standard output"),
            new Option("p", "PRIORITY", "from -1024 to 1023"),
            new Option("P", "PROJECT", "the project, for limits and accounting"),
            new Option("r", "y|n", "whether the job may be run again from the start"),
            new Option("R", "o|e|oe", "throw these streams away if the job succeeds"),
            new Option("S", "SHELL", "the shell for a script with no #! line"),
            new Option("u", "USER", "the user to run as, who must be the job's owner"),
            new Option("W", "NAME=VALUE,...", "other attributes: depend, stagein, stageout, group_list, umask, block"));

    private SharedOptions() {}

    /** The letters in the order of the alphabet, and then the words. */
    static List<Option> and(Option... own) {
        Stream<Option> letters = Stream.concat(SHARED.stream(), Stream.of(own))
                .sorted(Comparator.comparing(Option::name, String.CASE_INSENSITIVE_ORDER)
                        .thenComparing(Option::name, Comparator.reverseOrder()));
        return Stream.concat(letters, Stream.of(Groups.OR, Groups.ALL)).toList();
    }
}
