package org.millrace.tools.simulate.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.util.Properties;

/** What the page is made of. It carries its own copy of uPlot, so that it can be mailed and read offline. */
final class PageAssets {
    private PageAssets() {}

    static String template() throws IOException {
        return read("report.html");
    }

    static String style() throws IOException {
        return uplot("dist/uPlot.min.css") + "\n" + read("report.css");
    }

    static String script() throws IOException {
        return "/* uPlot\n" + uplot("LICENSE") + "*/\n" + uplot("dist/uPlot.iife.min.js") + "\n" + read("report.js");
    }

    private static String uplot(String file) throws IOException {
        Properties webJar = new Properties();
        webJar.load(new StringReader(read("/META-INF/maven/org.webjars.npm/uplot/pom.properties")));
        return read("/META-INF/resources/webjars/uplot/" + webJar.getProperty("version") + "/" + file);
    }

    private static String read(String resource) throws IOException {
        try (InputStream in = requireNonNull(PageAssets.class.getResourceAsStream(resource), resource)) {
            return new String(in.readAllBytes(), UTF_8);
        }
    }
}
