package org.millrace.server.console;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One of the console's own files, or one from a library's WebJar, which has a name under {@code vendor/}. */
record ConsoleFile(String mediaType, byte[] bytes) {
    private static final Pattern NAME = Pattern.compile("(?:[a-z-]+/){0,3}[\\w-][\\w.-]*\\.(html|js|css|svg)");

    private static final Map<String, String> MEDIA_TYPES = Map.of(
            "html", "text/html; charset=utf-8",
            "js", "text/javascript; charset=utf-8",
            "css", "text/css; charset=utf-8",
            "svg", "image/svg+xml");

    private static final Pattern OF_LIBRARY = Pattern.compile("vendor/(lit-html|uplot)/(.+)");

    static Optional<ConsoleFile> find(String name) throws IOException {
        Matcher parts = NAME.matcher(name);
        if (!parts.matches()) {
            return Optional.empty();
        }
        Matcher library = OF_LIBRARY.matcher(name);
        String resource = library.matches() ? folderOf(library.group(1)) + library.group(2) : "/console/" + name;
        try (InputStream content = ConsoleFile.class.getResourceAsStream(resource)) {
            return content == null
                    ? Optional.empty()
                    : Optional.of(
                            new ConsoleFile(requireNonNull(MEDIA_TYPES.get(parts.group(1))), content.readAllBytes()));
        }
    }

    private static String folderOf(String webJar) throws IOException {
        Properties pom = new Properties();
        try (InputStream text = ConsoleFile.class.getResourceAsStream(
                "/META-INF/maven/org.webjars.npm/" + webJar + "/pom.properties")) {
            pom.load(text);
        }
        return "/META-INF/resources/webjars/" + webJar + "/" + pom.getProperty("version") + "/";
    }
}
