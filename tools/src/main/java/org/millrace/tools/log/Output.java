package org.millrace.tools.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedWriter;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.util.List;
import org.millrace.tools.LaunchException;

/** Standard output, which unlike {@code System.out} tells when it can no longer be written. */
final class Output {
    private final Writer out =
            new BufferedWriter(new OutputStreamWriter(new FileOutputStream(FileDescriptor.out), UTF_8));

    /** False if the reader has gone, as {@code head} does. Any other failure is thrown. */
    boolean print(List<String> lines) {
        try {
            for (String line : lines) {
                out.append(line).append('\n');
            }
            out.flush();
            return true;
        } catch (IOException failure) {
            // Java gives no error number, and the start script fixes the locale.
            if ("Broken pipe".equals(failure.getMessage())) {
                return false;
            }
            throw new LaunchException("cannot write the output", failure);
        }
    }
}
