# Every run writes its CSV files and pictures to its own folder. This adds nothing, so nothing leaves the machine.
{}
