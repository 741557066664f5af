package org.millrace.tools.faults;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Locale;
import org.millrace.tools.faults.check.History;
import org.millrace.tools.faults.check.History.Mark;

/** The one file that every job script appends to. Its order is the order in which things happened on the nodes. */
record Journal(Path file) {
    /** A job's node file is in a folder named after its number and run, such as 7.1. */
    String script(double seconds, int exitStatus) {
        return String.format(Locale.ROOT, """
                #!/bin/sh
                read -r node </proc/sys/kernel/hostname
                folder=${PBS_NODEFILE%%/*}
                run="$node ${PBS_JOBID%%%%.*} ${folder##*.}"
                echo "began $run $NCPUS" >>'%1$s'
                sleep %2$.2f
                echo "ended $run %3$d" >>'%1$s'
                exit %3$d
                """, file, seconds, exitStatus);
    }

    void noteCrash(String node) throws IOException {
        Files.writeString(file, "crashed " + node + "\n", StandardOpenOption.CREATE, StandardOpenOption.APPEND);
    }

    List<Mark> marks() throws IOException {
        return Files.exists(file)
                ? Files.readAllLines(file).stream().map(Journal::parse).toList()
                : List.of();
    }

    private static Mark parse(String line) {
        String[] words = line.split(" ");
        if (words[0].equals("crashed")) {
            return new History.Crashed(words[1]);
        }
        long job = Long.parseLong(words[2]);
        int run = Integer.parseInt(words[3]);
        int last = Integer.parseInt(words[4]);
        return words[0].equals("began")
                ? new History.Began(words[1], job, run, last)
                : new History.Ended(words[1], job, run, last);
    }
}
