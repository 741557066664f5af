package org.millrace.tools.demo;

import java.util.function.Consumer;

/** One short part of the demo. It leaves the cluster up, with no job running or waiting. */
record Scene(String title, Consumer<Stage> script) {}
