package org.millrace.server.console;

import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.NotFoundResponse;
import java.io.IOException;
import java.util.Map;

/** Serves the console's files. They hold nothing of the cluster, so they need no token: the page asks the REST API. */
public final class ConsoleRoutes {
    public static final String PATH = "/console/";

    /** Only these files run or load, and only lit-html's templates become markup. */
    private static final String POLICY = String.join(
            "; ",
            "default-src 'none'",
            "script-src 'self'",
            "style-src 'self'",
            "img-src 'self'",
            "connect-src 'self'",
            "base-uri 'none'",
            "form-action 'none'",
            "frame-ancestors 'none'",
            "require-trusted-types-for 'script'",
            "trusted-types lit-html");

    private static final Map<String, String> HEADERS = Map.of(
            "Content-Security-Policy", POLICY,
            "X-Content-Type-Options", "nosniff",
            "Referrer-Policy", "no-referrer",
            "Cross-Origin-Opener-Policy", "same-origin",
            "Cross-Origin-Resource-Policy", "same-origin",
            "Cache-Control", "no-cache");

    private ConsoleRoutes() {}

    public static void addTo(RoutesConfig routes) {
        routes.get("/", http -> http.redirect(PATH));
        routes.get(PATH, http -> {
            // The page names its files relative to its folder.
            if (http.path().endsWith("/")) {
                serve("index.html", http);
            } else {
                http.redirect(PATH);
            }
        });
        routes.get(PATH + "<file>", http -> serve(http.pathParam("file"), http));
    }

    private static void serve(String name, Context http) throws IOException {
        ConsoleFile file = ConsoleFile.find(name).orElseThrow(NotFoundResponse::new);
        HEADERS.forEach(http::header);
        http.contentType(file.mediaType()).result(file.bytes());
    }
}
