package org.millrace.tools;

import java.nio.file.Path;

/** Where this copy of Millrace lies, be it a checkout or a release. The start script says. */
public record Installation(Path bin, Path libexec) {
    public static Installation current() {
        return new Installation(folder("millrace.bin"), folder("millrace.libexec"));
    }

    private static Path folder(String property) {
        String path = System.getProperty(property);
        if (path == null) {
            throw new LaunchException("start Millrace through bin/millrace");
        }
        return Path.of(path);
    }

    public Path shepherd() {
        return libexec.resolve("millrace-shepherd");
    }

    public Path javaScript() {
        return libexec.resolve("millrace-java");
    }
}
