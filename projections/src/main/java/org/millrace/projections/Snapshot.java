package org.millrace.projections;

import org.millrace.model.config.Config;
import org.millrace.projections.job.JobIndex;
import org.millrace.projections.load.Loads;
import org.millrace.projections.node.NodeIndex;
import org.millrace.projections.reservation.ReservationIndex;

/** What readers see. Nothing in it ever changes, so a listing of any length is of one moment and holds no lock. */
record Snapshot(Config config, JobIndex jobs, NodeIndex nodes, Loads loads, ReservationIndex reservations) {}
