"""The former name of the analysis of any number of runs."""

from corrmagic.analysis.rankings.leaderboard import LeaderboardAnalysis

OverQueries = LeaderboardAnalysis
