"""The recipe of Osugi and Nakatsuji (2023): support or other, for a given pair."""
