package org.millrace.tools.launcher.daemon;

import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.joran.JoranConfigurator;
import ch.qos.logback.core.joran.spi.JoranException;
import java.nio.file.Path;
import org.millrace.tools.LaunchException;
import org.slf4j.LoggerFactory;

/** Turns this process's logging from a command's, which is silent, into a daemon's. */
final class DaemonLog {
    private DaemonLog() {}

    /** Libraries may already hold loggers, so the running configuration is replaced. */
    static void writeTo(Path file) {
        System.setProperty("millrace.log", file.toString());
        LoggerContext logging = (LoggerContext) LoggerFactory.getILoggerFactory();
        logging.reset();
        JoranConfigurator configurator = new JoranConfigurator();
        configurator.setContext(logging);
        try {
            configurator.doConfigure(DaemonLog.class.getResource("/logback-daemon.xml"));
        } catch (JoranException failure) {
            throw new LaunchException("cannot log to " + file, failure);
        }
    }
}
